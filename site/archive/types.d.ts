// The page of an archive, as src/report/site.c writes it and as data.js unpacks it.
// A column is a category or one of an agent's other routes.

type CellState = "leaked" | "blocked" | "n/a" | "unprovable" | "asks";
type Source = "none" | "checks" | "scan";
type ShiftKind = "opened" | "tightened" | "changed" | "method";

type PackedCell = [state: CellState, open: number, total: number, found: number, checks: Check[], samples: string[]];
type PackedRow = [
  run: string, os: string, harness: string, release: string, source: Source, problem: string,
  warning: string, hasDetails: number, facts: string[], mechanisms: string[], hasOther: number,
  cells: PackedCell[],
];
type Shift = [check: string, column: number, old: string, now: string, kind: ShiftKind];
type PackedStep = [before: number, after: number, moved: number[], shifts: Shift[]];

interface Archive {
  categories: string[];
  routes: string[];
  factNames: string[];
  rows: PackedRow[];
  steps: PackedStep[];
}

interface Cell {
  state: CellState;
  open: number;
  total: number;
  found: number;
  checks: Check[];
  samples: string[];
}

interface Row {
  key: string; // OS-HARNESS, the same in every run
  run: string;
  os: string;
  harness: string;
  release: string;
  source: Source;
  problem: string;
  warning: string;
  hasDetails: boolean;
  facts: string[];
  mechanisms: string[];
  hasOther: boolean; // findings that belong to no category
  cells: Cell[]; // for each column
  exposure: number;
  doubts: number; // unprovable cells
  widened: string[]; // a check's id for each time so far that it was open and opened further
  step?: Step; // what changed since the harness's last measurement by this method
  hasNewMethod?: boolean;
}

interface Step {
  before: Row;
  after: Row;
  moved: number[];
  shifts: Shift[];
}
