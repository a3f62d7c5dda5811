"""Refusals about lessons and handouts."""

from ..words import Words

MESSAGES = {
    "not_a_lesson": Words(
        "This is not a lesson file: its “format” field must be “{format}”.",
        "这不是课程文件：format 字段应为“{format}”。",
    ),
    "damaged_lesson": Words("This lesson file has a mistake. {reason}", "这个课程文件有误。{reason}"),
    "lesson_name": Words(
        "{field} must be a name of up to 40 small letters, digits, - or _, starting with a letter, not {value}.",
        "{field} 应为以字母开头的名字（最多 40 个小写字母、数字、- 或 _），而不是 {value}。",
    ),
    "lesson_measures": Words(
        "{field} must be a set of at most {limit} named measures.", "{field} 应为一组有名字的测量，最多 {limit} 项。"
    ),
    "lesson_value": Words(
        "{field} uses the value {name}, which has not been measured by then.", "{field} 用到了此时还没测量的值 {name}。"
    ),
    "lesson_id_taken": Words(
        "A built-in lesson has the id “{id}”. Give yours another.", "内置课程已经用了“{id}”这个 id，请另取一个。"
    ),
    "lesson_needs": Words(
        "First use “{switch}”, under “What if…”, with the other switches off.",
        "请先在“如果……”一栏里使用“{switch}”，并关掉其他开关。",
    ),
    "lesson_moved_on": Words(
        "The lesson is not at that step now. Open it in the Lessons tab.", "课程现在不在这一步。请到“课程”页打开它。"
    ),
    "prediction_locked": Words("The run has begun, so the prediction stands.", "实验已经开始，预测不能再改。"),
    "damaged_handout": Words(
        "The teacher's experiment in this page is damaged, so the ordinary lab has opened. Ask for another copy.",
        "这个网页里老师准备的实验已损坏，现在打开的是普通的实验室。请向老师再要一份。",
    ),
}
