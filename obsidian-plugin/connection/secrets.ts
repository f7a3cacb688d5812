import type { App } from 'obsidian'

/** What decides where Grove connects. Vaults get synced and shared, so none of it is kept in one. */
export const SECRETS = ['home', 'address', 'token'] as const
export type Secret = (typeof SECRETS)[number]

export const readSecret = (app: App, name: Secret): string => app.secretStorage.getSecret(`dsh-grove-${name}`) ?? ''

export const writeSecret = (app: App, name: Secret, value: string): void => app.secretStorage.setSecret(`dsh-grove-${name}`, value.trim())
