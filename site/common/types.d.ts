// What every page shares. In the data, a missing text is "" and a truth is 0 or 1.

type Tone = "bad" | "good" | "doubt" | "none";

// As src/report/site_check.c writes them.
type Words = [title: string, tries: string, why: string, cure: string[]];
type Check = [id: string, state: string, how: string, detail: string, evidence: string[], words: Words];
type Note = { tone: Tone; text: string };
type SettingsFile = { scope: string; path: string; inForce: "yes" | "no" | "unknown" };

type Child = Node | string | false | undefined | Child[];
type Attributes = Record<string, string | number | boolean | undefined>;
type Patch = Record<string, string>;

// The controls are drawn once, so that typing in one isn't disturbed; the body follows them.
interface View {
  controls(): Child;
  body(): Child;
  printed?(): Child; // what paper needs that the screen keeps behind a click
}

interface Page {
  top: Child;
  views: Map<string, View>; // the first is the usual one
  tabs?(current: string): Child;
  knows: Record<string, (value: string) => unknown>; // whether a choice names something that is here
  overlay?: { node: HTMLDialogElement; closed: Patch; draw(): void; printed(): Child };
}
