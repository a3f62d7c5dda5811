// The few strokes that every figure is made of.

/** @typedef {import("./types").Context} Context @typedef {import("./types").Theme} Theme */
/** @typedef {{size?: number, bold?: boolean, colour?: string, align?: CanvasTextAlign, room?: number}} Lettering */

/** @param {Context} context @param {Theme} theme */
export function pen(context, theme) {
  /** @param {Lettering} lettering */
  const choose = ({ size = 12, bold }) => {
    context.font = theme.font(size, bold);
  };

  /** @param {string} text @param {Lettering} [lettering] */
  function measure(text, lettering = {}) {
    choose(lettering);
    return context.measureText(text).width;
  }

  /** Centred on y. Text wider than its `room` is set smaller, never cut. @param {string} text @param {number} x @param {number} y @param {Lettering} [lettering] */
  function write(text, x, y, lettering = {}) {
    const { size = 12, colour = theme.muted, align = "left", room } = lettering;
    const shrink = room ? Math.min(1, room / measure(text, lettering)) : 1;
    choose({ ...lettering, size: Math.max(size * shrink, Math.min(size, 8)) });
    Object.assign(context, { fillStyle: colour, textAlign: align, textBaseline: "middle" });
    context.fillText(text, x, y, room);
  }

  /** @param {number} x @param {number} y @param {number} width @param {number} height @param {string} colour @param {number} [radius] */
  function box(x, y, width, height, colour, radius) {
    context.fillStyle = colour;
    if (!radius) return context.fillRect(x, y, width, height);
    context.beginPath();
    context.roundRect(x, y, width, height, radius);
    context.fill();
  }

  /** @param {number} x @param {number} y @param {number} width @param {number} height @param {string} colour */
  function outline(x, y, width, height, colour, thickness = 1.5) {
    Object.assign(context, { strokeStyle: colour, lineWidth: thickness });
    context.strokeRect(x, y, width, height);
  }

  /** @param {number[][]} points @param {string} colour @param {number[]} [dash] */
  function line(points, colour, thickness = 1, dash = []) {
    Object.assign(context, { strokeStyle: colour, lineWidth: thickness, lineJoin: "round" });
    context.setLineDash(dash);
    trace(points);
    context.stroke();
    context.setLineDash([]);
  }

  /** @param {number[][]} points @param {string} colour */
  function area(points, colour, opacity = 1) {
    Object.assign(context, { fillStyle: colour, globalAlpha: opacity });
    trace(points);
    context.fill();
    context.globalAlpha = 1;
  }

  /** @param {number} x @param {number} y @param {number} radius @param {string} colour */
  function dot(x, y, radius, colour) {
    box(x - radius, y - radius, 2 * radius, 2 * radius, colour, radius);
  }

  /** Diagonal lines mean masked, so that masked never looks like zero. @param {number} x @param {number} y @param {number} width @param {number} height */
  function hatch(x, y, width, height) {
    context.save();
    context.beginPath();
    context.rect(x, y, width, height);
    context.clip();
    context.beginPath();
    for (let along = -height; along < width; along += 6) {
      context.moveTo(x + along, y + height);
      context.lineTo(x + along + height, y);
    }
    Object.assign(context, { strokeStyle: theme.line, lineWidth: 1 });
    context.stroke();
    context.restore();
  }

  /** @param {number[][]} points */
  function trace(points) {
    context.beginPath();
    for (const [x, y] of points) context.lineTo(x, y);
  }

  return { measure, write, box, outline, line, area, dot, hatch };
}

/** Which of `count` equal slots from `start` a coordinate falls in. @param {number} at @param {number} start @param {number} size @param {number} count */
export function slot(at, start, size, count) {
  const index = Math.floor((at - start) / size);
  return index >= 0 && index < count ? index : undefined;
}
