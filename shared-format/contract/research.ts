export const researchRoutes = {}
