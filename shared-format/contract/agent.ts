/** What the `mind_tree` tool and the slash commands call. */
export const agentRoutes = {}
