// Cuts text into sentences. Alone, the segmenter ends one at every line break and after "Dr.".

const segmenter = new Intl.Segmenter('en', { granularity: 'sentence' });
const LIST_ITEM = /^([-*•]|\d{1,2}[.)])\s/;
const SHORT_FORMS = 'Mrs?|Ms|Dr|Prof|Rev|Gen|Col|Capt|Lt|Sgt|Gov|Sen|St|Mt|Fig|vs|cf|e\\.g|i\\.e';
// A short form, an initial, or the number of a list's item.
const UNFINISHED = new RegExp(
  `((^|[\\s("“‘.])(${SHORT_FORMS}|(?!I)\\p{Lu})|^\\d{1,2})\\.\\s*$`,
  'u',
);

/** Joins the lines of prose. A list, which has markers or else no full stops, keeps its breaks. */
function unwrap(paragraph) {
  if (!/\p{Sentence_Terminal}/u.test(paragraph)) return paragraph;
  const lines = paragraph.split('\n').map((line) => line.trim());
  return lines.map((line) => (LIST_ITEM.test(line) ? '\n' : ' ') + line).join('');
}

function split(paragraph) {
  const sentences = [''];
  for (const { segment } of segmenter.segment(unwrap(paragraph))) {
    sentences[sentences.length - 1] += segment;
    if (segment.endsWith('\n') || !UNFINISHED.test(segment)) sentences.push('');
  }
  return sentences.map((sentence) => sentence.trim()).filter(Boolean);
}

export const sentencesOf = (text) => text.split(/\n\s*\n/).flatMap(split);
