import { feedbackIn } from './feedback.js';

/** Lets the visitor load the model, and calls `onLoaded` once the worker has it. */
export function mountModel(panel, call, onLoaded) {
  const [download, folder, cancel] = panel.querySelectorAll('button');
  const picker = panel.querySelector('[type=file]');
  const tell = feedbackIn(panel);
  const downloadLabel = download.textContent;
  let loading;

  function setLoading(controller) {
    loading = controller;
    download.disabled = folder.hidden = Boolean(loading);
    cancel.hidden = !loading;
  }

  /** Makes the button say what it will do, and gives whether the model is saved. */
  async function labelButton() {
    // A worker that fails is reported by the engine's badge.
    const isSaved = await call('isModelSaved').catch(() => false);
    download.textContent = isSaved ? 'Use the saved model' : downloadLabel;
    return isSaved;
  }

  function reveal(feedback) {
    tell(feedback);
    panel.scrollIntoView({ block: 'nearest' });
  }

  async function load(files) {
    setLoading(new AbortController());
    const { signal } = loading;
    const status = 'Loading the model…';
    reveal({ status });
    try {
      const onProgress = (progress) => tell({ status, progress });
      await call('loadModel', files, { signal, onProgress });
      panel.hidden = true;
      onLoaded();
    } catch (error) {
      setLoading(undefined);
      reveal(signal.aborted ? { status: 'Cancelled.' } : { error });
      labelButton();
    }
  }

  download.addEventListener('click', () => load());
  folder.addEventListener('click', () => picker.click());
  // The page may scroll this button under the second half of a double click on Download.
  cancel.addEventListener('click', ({ detail }) => detail < 2 && loading.abort());
  picker.addEventListener('change', () => {
    const files = [...picker.files];
    // Or picking the same folder again would not count as a change.
    picker.value = '';
    if (files.length > 0) load(files);
  });

  labelButton().then((isSaved) => {
    if (isSaved && !loading)
      tell({ status: 'The model is saved in this browser, so it needs no download.' });
  });
}
