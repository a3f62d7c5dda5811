// The shapes of what Python sends: see page/screen.py.

/** The same thing said in English and in Chinese. */
export type Words = [string, string];
export type Settings = Record<string, ReturnType<typeof JSON.parse>>;
export type Control = { label: Words; low?: number; high?: number; whole?: boolean; choices?: string[] };
export type Score = { step: number; loss: number; accuracy: number | null };
export type Passage = [text: string, copied: boolean];

export interface Constants {
  recipe: Record<string, Control>;
  sampling: Record<string, Control>;
  controls: Record<string, Control>;
  tunable: string[];
  presets: Record<string, Settings>;
  examples: string[];
  most_bytes: Record<"text" | "experiment" | "lesson", number>;
  science: Words[];
  papers: Words[];
}

export interface Reading {
  labels: string[];
  unknown: Record<number, string>;
  ignored: number;
  ignored_tail: string;
  query: number;
  trained_positions: number;
  causal: boolean;
  zeroed: boolean;
  /** Row by row: query × length + key. */
  scores: Float32Array;
  weights: Float32Array;
  bars: { label: string; now: number; baseline: number | null }[];
}

export interface Learning {
  curve: Record<"steps" | "mean" | "low" | "high", Float32Array>;
  loss: number | null;
  scores: Score[];
  best: Score | null;
  can_return: boolean;
  edited: boolean;
  memorising_since: number | null;
  uniform: number;
  shown_step: number;
}

export interface Screen {
  /** New at each rebuild or open. */
  identity: string;
  /** New whenever the shown weights or the recipe change. */
  model_stamp: string;
  generated_stamp: string;
  step: number;
  shown_step: number;
  parameters: number;
  recipe: Settings;
  controls: Settings;
  sampling: Settings;
  source: {
    vocabulary: number;
    holds_out: boolean;
    puzzle: string | null;
    example?: string;
    length?: number;
    generated?: boolean;
  };
  undo: string | null;
  unsaved: boolean;
  in_lesson: boolean;
  student: string;
  timeline: number[];
  baseline_step: number | null;
  edits: number;
  evaluation: { loss: number; perplexity: number | null; step: number; count: number; stamp: string } | null;
  learning: Learning;
  reading: Reading | null;
  no_reading: Words | null;
}
