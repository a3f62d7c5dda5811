// What Python sends and takes. commands.d.ts is generated from its table of commands.
import type { Commands, PromptFigures } from "./commands";

export type * from "./commands";

export type Name = keyof Commands;
export type Args<N extends Name> = Commands[N]["args"];
export type Result<N extends Name> = Commands[N]["result"];
type NamesOf<Kind> = { [N in Name]: Commands[N]["kind"] extends Kind ? N : never }[Name];
export type ViewName = NamesOf<"view">;
export type ControlName = NamesOf<"control">;
export type ChangeName = NamesOf<"change">;

export type Reading = PromptFigures;
export type Passage = [text: string, copied: boolean];
