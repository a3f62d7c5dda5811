import assert from "node:assert/strict";
import { test } from "node:test";
import { listedNumbers } from "../../web/panels/compare/listing.js";

const LISTS = {
  "100, 1,000": [100, 1000],
  "500 1,500; 2,000": [500, 1500, 2000],
  "1,000": [1000],
  "16,128": [16, 128],
  "1,2,4,": [1, 2, 4],
  "１００，２００、300": [100, 200, 300],
  "1e-3,0.01,0": [0.001, 0.01, 0],
  "100,1,000": ["100,1,000"],
  "0,001; 0,01": ["0,001", "0,01"],
  "8, wide": [8, "wide"],
};

for (const [text, values] of Object.entries(LISTS))
  test(`“${text}” is read as it was meant, or left as text`, () => assert.deepEqual(listedNumbers(text), values));
