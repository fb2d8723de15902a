import { startDemo } from './demo.mjs';
import { testPanels } from './panel-cases.mjs';
import { testSearchPage } from './search-cases.mjs';

const demo = await startDemo();
testSearchPage(demo);
testPanels(demo);
