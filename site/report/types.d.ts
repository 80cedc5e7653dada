// The page of an audit or a run, as src/report/audit_html.c writes it.

interface Ruling {
  check: Check;
  verdict: string;
  tone: Tone; // "bad" exactly when it fails the run
  notes: string[];
}

interface Section {
  category: string;
  rulings: Ruling[];
}

interface Target {
  name: string;
  status: "passed" | "failed" | "incomplete";
  tone: Tone;
  headline: string;
  cause: string;
  findings: { text: string; check: string }[]; // the worst first
  step: string;
  diff: string[];
  warnings: Note[];
  remarks: Note[];
  files: SettingsFile[];
  facts: { name: string; value: string }[];
  sections: Section[];
}

interface AuditReport {
  title: string;
  os: string;
  created: string;
  policy: string;
  targets: Target[];
  closing: string[];
}
