// The shapes of what Python sends: see page/lessons.py.
import type { Words } from "../../app/types";

export interface Listed {
  id: string;
  title: Words;
  summary: Words;
  begun: boolean;
  /** null for a teacher's own lesson. */
  number: number | null;
}

export interface Answer {
  lesson: string;
  title: string;
  prediction: string;
  explanation: string;
  verdict: string;
  confirmed: boolean | null;
}

export interface Step {
  title: Words;
  text: Words;
  figures: string[];
  button: Words;
  train_to: number;
  result: Words | null;
  passed: boolean;
  departure: Words | null;
}

export interface OpenLesson {
  id: string;
  title: Words;
  intro: Words;
  figures: string[];
  question: Words;
  choices: { id: string; text: Words }[];
  prediction: string | null;
  /** Those reached so far. */
  steps: Step[];
  step_count: number;
  /** The step's training has begun, and is not finished. */
  partway: boolean;
  changed: Words | null;
  outcome: { text: Words; supports: string | null } | null;
  explain: Words;
}

export interface Course {
  lessons: Listed[];
  name: string;
  answers: Record<string, Answer | undefined>;
  longest: Record<"name" | "explanation", number>;
  open: OpenLesson | null;
}
