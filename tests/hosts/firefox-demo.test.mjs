import { startDemo } from '../browser/demo.mjs';
import { testPanels } from '../browser/panel-cases.mjs';
import { testSearchPage } from '../browser/search-cases.mjs';
import { launchFirefox } from './firefox.mjs';

// On a busy machine, a page's worker in Firefox now and then never answers. The cause is not known.
const demo = { ...(await startDemo(launchFirefox)), reloads: 1 };
testSearchPage(demo);
testPanels(demo);
