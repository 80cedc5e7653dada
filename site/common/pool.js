// The page's data, as src/report/site_pool.c packs it: a list or a record holds the places of earlier values.

/** @type {{labels: Record<string, string>, version: string, root: number, values: any[]}} */
const packed = JSON.parse(document.getElementById("data")?.textContent ?? "");

for (const value of packed.values)
  if (typeof value === "object") for (const key of Object.keys(value)) value[key] = packed.values[value[key]];

export const root = packed.values[packed.root];
export const labels = new Map(Object.entries(packed.labels));
export const toolVersion = packed.version;
