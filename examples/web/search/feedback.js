/** Gives a function that sets all of a panel's status, progress and error, so that none is stale. */
export const feedbackIn =
  (panel) =>
  ({ status = '', progress = 0, error }) => {
    // A screen reader would say the same words again.
    const line = panel.querySelector('[role=status]');
    if (line.textContent !== status) line.textContent = status;
    panel.querySelector('progress').value = progress;
    panel.querySelector('.error').textContent = error?.message ?? '';
  };
