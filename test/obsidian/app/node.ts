// The Node modules that Obsidian's desktop app gives a plugin. Each call goes to the test's own process.

export async function bridge(name, ...args) {
  const { value, error } = await window.bridge(name, ...args)
  if (error) throw Object.assign(new Error(error.message), error)
  return value
}

function emitter(members) {
  const listeners = {}
  const self = {
    ...members,
    on(name, listener) {
      (listeners[name] ??= []).push(listener)
      return self
    },
    emit: (name, value) => listeners[name]?.forEach(listener => listener(value)),
  }
  return self
}

let requests = 0

function request(url, options, onResponse) {
  const id = requests++
  const outgoing = emitter({
    destroy: () => bridge('destroy', id),
    end: body => bridge('request', id, url, options, body).then(async statusCode => {
      const text = await (await fetch(`/answer?${id}`)).text()
      const response = emitter({ statusCode, setEncoding() {} })
      onResponse(response)
      response.emit('data', text)
      response.emit('end')
    }, error => outgoing.emit('error', error)).then(() => outgoing.emit('close')),
  })
  return outgoing
}

export const nodeModules = {
  'node:http': { request },
  'node:os': { homedir: () => '/home/me' },
  'node:path': { join: (...parts) => parts.join('/') },
  'node:fs/promises': Object.fromEntries(['readdir', 'readFile', 'realpath'].map(name => [name, (...args) => bridge(name, ...args)])),
}

export const nodeProcess = env => ({
  env,
  kill(pid) {
    const asked = new XMLHttpRequest()
    asked.open('GET', `/kill?${pid}`, false)
    asked.send()
    if (asked.responseText) throw Object.assign(new Error('kill'), { code: asked.responseText })
    return true
  },
})
