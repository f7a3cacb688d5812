import { existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { version } from '../package.json'
import { hash } from '../shared-format/hash.ts'
import type { Language } from '../shared-format/model.ts'
import { createTemplates, TEMPLATE_NAMES, type TemplateName, type Templates } from '../shared-format/render/templates.ts'
import { parseSettings, type Settings } from '../shared-format/settings.ts'
import { changeDetector, readText, replaceFile } from './files.ts'
import type { Home } from './home.ts'
import { type Problems, systemLanguage } from './problems.ts'
import type { State } from './store/state.ts'

/** The settings and templates in force. */
export interface Configuration {
  settings: Settings
  language: Language
  templates: Templates
  /** Changes with anything here that changes what a file says. */
  stamp: string
}

const readJson = (home: Home): unknown => (existsSync(home.settings) ? JSON.parse(readText(home.settings)) : {})

/** Changes some keys of the settings file and keeps the others as the user wrote them; `null` removes one. Throws, and saves nothing, if the result is bad. */
export function saveSettings(home: Home, changes: Record<string, unknown>): void {
  const json = Object.fromEntries(Object.entries({ ...(readJson(home) as object), ...changes }).filter(([, value]) => value !== null))
  parseSettings(json)
  mkdirSync(home.grove, { recursive: true, mode: 0o700 })
  replaceFile(home.settings, `${JSON.stringify(json, null, 2)}\n`)
}

/** Returns a function that gives the configuration, and the same object for as long as its files are unchanged. */
export function watchConfiguration(home: Home, state: State, problems: Problems, vault?: string): () => Configuration {
  const templateFile = (name: TemplateName): string => join(home.templates, `${name}.liquid`)
  const hasChanged = changeDetector(home.settings, ...TEMPLATE_NAMES.map(templateFile))
  let current: Configuration | undefined

  function loadSettings(): Settings {
    problems.clear('settings')
    try {
      const settings = parseSettings(readJson(home))
      state.remember('last-good-settings', JSON.stringify(settings))
      return { ...settings, vault: vault ?? settings.vault }
    } catch (error) {
      problems.report('settings', home.settings, error)
      const good = state.recall('last-good-settings')
      const settings = parseSettings(JSON.parse(good ?? '{}'))
      // With no good settings at all, the exclusions are unknown, so nothing may be written.
      return { ...settings, vault: good && (vault ?? settings.vault) }
    }
  }

  function loadOverrides(): Partial<Record<TemplateName, string>> {
    problems.clear('template')
    const overrides: Partial<Record<TemplateName, string>> = {}
    for (const name of TEMPLATE_NAMES.filter(name => existsSync(templateFile(name)))) {
      try {
        overrides[name] = readText(templateFile(name))
      } catch (error) {
        problems.report('template', templateFile(name), error)
      }
    }
    return overrides
  }

  return () => {
    if (!hasChanged() && current) return current
    const settings = loadSettings()
    const overrides = loadOverrides()
    // Decided once: a terminal and a desktop app often disagree on the locale, and would rewrite each other's files.
    const language = settings.language === 'auto' ? (state.settle('language', systemLanguage) as Language) : settings.language
    const templates = createTemplates(overrides, (name, cause) => problems.report('template', templateFile(name), cause))
    current = { settings, language, templates, stamp: hash(version, language, settings.level, JSON.stringify(overrides)) }
    return current
  }
}
