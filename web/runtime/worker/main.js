// The worker is PyScript's own, after a prelude that points it at the embedded Pyodide.
import "./prelude.js";
import "polyscript-worker";
