// Without these, the development server writes files for agents and asks the registry for advisories.
export default {agentRules: false, experimental: {agentUpgrade: false}};
