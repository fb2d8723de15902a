import { startDemo } from '../browser/demo.mjs';
import { testPanels } from '../browser/panel-cases.mjs';
import { testSearchPage } from '../browser/search-cases.mjs';
import { launchFirefox } from './firefox.mjs';

const demo = await startDemo(launchFirefox);
testSearchPage(demo);
testPanels(demo);
