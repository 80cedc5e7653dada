// The page of a fleet, as src/report/site_fleet.c writes it. Equal lists are one and the same.

type MachineVerdict = "FAIL" | "INCOMPLETE" | "STALE" | "PASS";

interface FleetCheck {
  id: string;
  category: string;
  state: string;
  how: string;
  verdict: string;
  tone: Tone;
  expect: string;
  words: Words;
}

interface FleetAgent {
  name: string;
  version: string;
  system: string;
  home: string;
  files: SettingsFile[];
  problem: string; // why it was not measured, or why its sandbox is off
  step: string;
  checks: FleetCheck[];
  details: string[]; // of the checks that fail or are waived, in their order
  isBrief: number; // in a very large page: it has only those checks, and no details or files
  lacking: string[];
}

interface Machine {
  label: string;
  verdict: MachineVerdict;
  created: string;
  file: string;
  group: number; // from 1, or 0
  failing: string[];
  newlyOpen: string[];
  notes: Note[];
  agents: FleetAgent[];
}

interface Group {
  sandboxless: string[]; // the agents whose sandbox is off
  sentences: string[];
  failing: { id: string; count: number }[];
}

interface Fleet {
  headline: string;
  passes: number;
  created: string;
  policy: string;
  groups: Group[];
  remarks: Note[];
  machines: Machine[];
}
