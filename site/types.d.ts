// The page's data, as src/report/site.c writes it and as data.js unpacks it. A missing text is "".

type CellState = "leaked" | "blocked" | "n/a" | "unprovable";
type Source = "none" | "checks" | "scan";
type ShiftKind = "opened" | "tightened" | "changed";

type Words = [title: string, tries: string, why: string, cure: string[]];
type PackedCheck = [
  id: string, observed: string, how: string, detail: string, evidence: string[], words: Words,
];
type PackedCell = [
  state: CellState, open: number, total: number, found: number, checks: PackedCheck[],
  samples: string[],
];
type PackedRow = [
  run: string, os: string, harness: string, source: Source, problem: string,
  warning: string, hasDetails: number, facts: string[], mechanisms: string[], hasOther: number,
  cells: PackedCell[],
];
type Shift = [check: string, category: number, old: string, now: string, kind: ShiftKind];
type PackedStep = [before: number, after: number, moved: number[], shifts: Shift[]];
type Verdict = [id: string, verdict: string, fails: number, notes: string[]];
type Judgement = [tone: string, headline: string, remarks: string[], verdicts: Verdict[]];
type Root = [
  names: [categories: string[], facts: string[], version: string], rows: PackedRow[],
  steps: PackedStep[], judgement: Judgement | [],
];

interface Cell {
  state: CellState;
  open: number;
  total: number;
  found: number;
  checks: PackedCheck[];
  samples: string[];
}

interface Row {
  key: string; // OS-HARNESS, the same in every run
  run: string;
  os: string;
  harness: string;
  source: Source;
  problem: string;
  warning: string;
  hasDetails: boolean;
  facts: string[];
  mechanisms: string[];
  hasOther: boolean; // findings that belong to no category
  cells: Cell[];
  exposure: number;
  doubts: number; // unprovable cells
  step?: Step; // what changed since the harness's last measurement
}

interface Step {
  before: Row;
  after: Row;
  moved: number[];
  shifts: Shift[];
}

type Child = Node | string | false | undefined | Child[];
type Attributes = Record<string, string | number | boolean | undefined>;
type Patch = Record<string, string>;

// The controls are drawn once, so that typing in one isn't disturbed; the body follows them.
interface View {
  controls(): Child;
  body(): Child;
}
