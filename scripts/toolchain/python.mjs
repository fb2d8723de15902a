// Python environments: NumPy for reference answers, and the linters that ship as wheels.
import path from 'node:path';
import { capture, Failure, findOnPath, isWindows, runInstaller } from '../lib/process.mjs';
import { cached, condaPrefix, findConda } from './cache.mjs';
import { pinned, versions } from './versions.mjs';

const SCRIPTS = isWindows ? 'Scripts' : 'bin';

// Debian's Python lacks ensurepip, and with it venv, until python3-venv is installed.
const IS_SUITABLE = `import sys, importlib.util as u
print(sys.version_info >= (3, 11) and u.find_spec('ensurepip') is not None)`;

function basePython() {
  const own = findOnPath('python3', 'python');
  if (own && capture(own, ['-c', IS_SUITABLE]) === 'True') return own;
  if (!findConda()) throw new Failure('Install Python 3.11 or later with venv, or micromamba.');
  return path.join(condaPrefix('python', [`python=${versions.python}`]), 'bin', 'python');
}

/** The programs folder of a virtual environment holding `pins`. */
export function pipPrograms(name, pins) {
  const folder = cached(name, pins, (venv) => {
    runInstaller(basePython(), ['-m', 'venv', venv]);
    const install = ['-m', 'pip', 'install', '--quiet', '--disable-pip-version-check'];
    runInstaller(path.join(venv, SCRIPTS, 'python'), [...install, ...pins]);
  });
  return path.join(folder, SCRIPTS);
}

const wheelTool = (name) => path.join(pipPrograms(name, pinned(name)), name);

/** The path of a Python that has the pinned NumPy, and the packages that tests compare with. */
export const python = () =>
  path.join(
    pipPrograms('numpy', pinned('numpy', 'scipy', 'ml_dtypes', 'safetensors', 'gguf')),
    'python',
  );

/** A Python with the ONNX standard's tests and onnxruntime. */
export const onnxPython = () =>
  path.join(pipPrograms('onnx', pinned('numpy', 'onnx', 'onnxruntime')), 'python');

/** A Python with the models' reference implementations. conda-forge's PyTorch brings no CUDA. */
export const modelPython = () =>
  path.join(
    condaPrefix('torch', [
      `python=${versions.python}`,
      ...pinned('pytorch-cpu', 'transformers', 'timm'),
    ]),
    'bin',
    'python',
  );

/** A folder with the onnx package for that Python's exporter. conda-forge's conflicts with its PyTorch. */
export const exporterPackages = () =>
  cached('exporter', [versions.python, ...pinned('onnx')], (folder) => {
    const install = ['-m', 'pip', 'install', '--quiet', '--target', folder];
    runInstaller(modelPython(), [...install, ...pinned('onnx')]);
  });

export const ruff = () => wheelTool('ruff');
export const clangFormat = () => wheelTool('clang-format');
export const clangTidy = () => wheelTool('clang-tidy');
export const gcovr = () => wheelTool('gcovr');
