// Rewrites the API reference, and the table of ONNX operators.
import { ONNX_PAGE, withOperatorTable } from './lib/operator-table.mjs';
import { writeAtomically } from './lib/project.mjs';
import { buildReference, REFERENCE } from './lib/reference.mjs';

writeAtomically(REFERENCE, buildReference());
writeAtomically(ONNX_PAGE, withOperatorTable());
