import { startDemo } from './demo.mjs';
import { testPanels } from './panel-cases.mjs';
import { testSearchPage } from './search-cases.mjs';
import { testTraining } from './training-cases.mjs';

const demo = await startDemo();
testSearchPage(demo);
testPanels(demo);
testTraining(demo);
