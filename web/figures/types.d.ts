export type Size = { width: number; height: number };
export type Context = CanvasRenderingContext2D;

export interface Theme {
  paper: string;
  ink: string;
  muted: string;
  line: string;
  faint: string;
  blue: string;
  red: string;
  amber: string;
  /** The colour of an attention weight, on the fixed scale from 0 to 1. */
  weight(value: number): string;
  /** Red above 0 and blue below, full at ±1. */
  signed(value: number): string;
  font(size: number, bold?: boolean): string;
}

/** The things in a drawn figure that can be pointed at, numbered in rows of `columns`. */
export interface Marks {
  count: number;
  columns?: number;
  /** Where the keyboard starts. */
  start?: number;
  at(x: number, y: number): number | undefined;
  describe(index: number): { text: string; x: number; y: number };
}

export interface Drawing<Data> {
  draw(context: Context, data: Data, size: Size, theme: Theme): Marks;
  /** The same numbers as rows of text, the header first. */
  table(data: Data): (string | number)[][];
}
