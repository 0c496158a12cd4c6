// What Chrome has and Node 20 lacks, for the unit tests of the page scripts.
import 'core-js/actual/iterator/index.js';
import 'core-js/actual/map/group-by.js';
import 'core-js/actual/set/index.js';
import 'urlpattern-polyfill';
