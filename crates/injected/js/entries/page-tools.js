export {describeTools, discoverTools, executeTool} from '../platform/page-tools.js';
