import { call } from '../harness/model.ts'
import { ask, branch, edit, md, read, type Story, todos, write } from './story.ts'

const PROJECT = {
  'src/server.js': md`
    import express from 'express'
    import { authenticate } from './auth.js'
    import { search } from './search.js'

    const app = express()
    app.use(authenticate)
    app.get('/v1/search', search)
    app.listen(8080)`,
  'src/search.js': md`
    import { Pool } from 'pg'

    const pool = new Pool({ max: 20 })

    export async function search(req, res) {
      const { rows } = await pool.query('SELECT * FROM search_places($1)', [req.query.q])
      res.json(rows)
    }`,
  'logs/incident.log': md`
    02:10 requests/s=42  top_account=11%  query_ms=80 p99_ms=120
    02:14 requests/s=910 top_account=95%  query_ms=80 p99_ms=8400
    02:19 requests/s=935 top_account=96%  query_ms=80 p99_ms=timeout
    02:41 requests/s=40  top_account=9%   query_ms=80 p99_ms=118`,
  'CHANGELOG.md': '# Changelog\n',
}

const LIMITER = md`
  const RATE = 10
  const BURST = 50
  const buckets = new Map()

  export function limit(req, res, next) {
    const now = performance.now() / 1000
    const { tokens, at } = buckets.get(req.account.id) ?? { tokens: BURST, at: now }
    const left = Math.min(BURST, tokens + (now - at) * RATE)
    if (left < 1) return res.set('Retry-After', '1').sendStatus(429)
    buckets.set(req.account.id, { tokens: left - 1, at: now })
    next()
  }`

const PLAN = ['Write the limiter', 'Mount it after authentication']

export const rateLimit: Story = async dsh => {
  const { model, say } = dsh
  const project = dsh.workspace('places-api', PROJECT)
  const main = await dsh.session(project)

  const opening = 'The API was down for half an hour last night. What happened?'
  model.title(opening, 'Rate limiting the public API')
  await say(main, opening,
    read(['logs/incident.log', 'src/server.js', 'src/search.js'], { reasoning: 'Start with the incident log, then follow a request.' }),
    call('grep', { pattern: 'limit|throttle', path: 'src' }, { reasoning: 'One account dominates. Does anything throttle it?' }),
    {
      reasoning: 'Twenty connections at 80 ms each serve 250 queries a second. Traffic was nearly four times that.',
      text: md`
        **One account used up the database pool.** It sent about 900 requests a second, and nothing limits a single caller.

        | Time | Requests/s | Top account | p99 |
        |---|--:|--:|--:|
        | 02:10 | 42 | 11% | 120 ms |
        | 02:14 | 910 | 95% | 8.4 s |
        | 02:19 | 935 | 96% | timeout |

        The pool has 20 connections and a query takes 80 ms, so it serves at most $20 / 0.08 = 250$ requests a second.
        Everything above that waited in the queue until it timed out.`,
    })

  await say(main, 'What are our options for limiting each caller?', {
    reasoning: 'Honest clients burst on page load, so the limit has to allow bursts while capping the sustained rate.',
    text: md`
      I recommend a **token bucket**. It allows the short bursts that real clients send and still caps the sustained rate.

      | Algorithm | State per caller | Weak spot |
      |---|---|---|
      | Fixed window | one counter | lets twice the limit through at a boundary |
      | Sliding window | two counters | an estimate, with no separate burst size |
      | Token bucket | two numbers | two settings to tune |

      With refill rate $r$ and burst size $b$, a caller gets at most

      $$N(t) = b + r\,t$$

      requests in $t$ seconds. At $r = 10$ and $b = 50$, last night's script would have taken 4% of the pool.`,
  })

  await Promise.all([
    say(main, 'Go with the token bucket and wire it in.',
      ask('Limit by', 'What should count as one caller?', {
        'Account': 'More keys do not buy more requests',
        'API key': 'Each integration gets its own limit',
        'IP address': 'Also covers anonymous calls, but lumps an office together',
      }),
      todos(PLAN, 0),
      write('src/limit.js', LIMITER),
      edit('src/server.js', 'app.use(authenticate)', 'app.use(authenticate, limit)'),
      edit('src/server.js', 'import { search }', "import { limit } from './limit.js'\nimport { search }"),
      todos(PLAN, 2),
      md`
        Each account now gets **10 requests a second, in bursts of up to 50**. Past that it receives ~429~ with ~Retry-After~.

        ~~~js
        const left = Math.min(BURST, tokens + (now - at) * RATE)
        if (left < 1) return res.set('Retry-After', '1').sendStatus(429)
        ~~~

        Buckets refill when they are read, so there is no timer. The limiter runs after ~authenticate~, which tells it the account.`),
    dsh.answer(main, 'Account'),
  ])

  const review = 'Review src/limit.js for bugs that would only show in production.'
  model.on(review, read(['src/limit.js']), md`
    **One leak:** ~buckets~ never shrinks, so memory grows with every account ever seen.
    A bucket is full again after 5 idle seconds and can be dropped then. The refill arithmetic is right.`)
  await say(main, 'Get a second opinion before we merge.',
    call('subagent', { description: 'Review the limiter', prompt: review, run_in_background: false }),
    edit('src/limit.js', 'const buckets = new Map()', md`
      const buckets = new Map()

      setInterval(() => {
        const fullSince = performance.now() / 1000 - BURST / RATE
        for (const [id, { at }] of buckets) if (at < fullSince) buckets.delete(id)
      }, 60_000).unref()`),
    md`
      The review found a **memory leak**: idle accounts were never forgotten. A sweep now drops full buckets once a minute.

      No caller can tell the difference, since a missing bucket starts out full.`)

  await say(main, 'Write the changelog entry.',
    read(['CHANGELOG.md']),
    edit('CHANGELOG.md', '# Changelog\n', '# Changelog\n\n- Each account may send 10 requests a second, in bursts of 50. Past that: 429.\n'),
    md`
      Added, and ready to merge:

      > Each account may send 10 requests a second, in bursts of 50. Past that: 429.`)

  const sliding = await branch(dsh, main, 2, 'Sliding window instead')
  await say(sliding, 'Our plans promise "600 requests a minute". Would a sliding window fit that better?', md`
    **Yes, it matches that wording closely.** Count this minute, and add the share of the last minute that is still in the window:

    $$\hat n = n_\text{now} + n_\text{prev}\left(1 - \frac{t}{60}\right)$$

    Refuse a request once $\hat n \ge 600$.`)
  await say(sliding, 'Would that have prevented the outage?', md`
    **Only partly.** The script could spend all 600 requests in under a second, and the pool needs $600 / 250 = 2.4$ seconds to clear them.

    Everyone else would still see that stall, so the token bucket is the safer choice.`)

  const redis = await branch(dsh, main, 3, 'Shared limit in Redis')
  await say(redis, 'We go to four instances next month. Does the limit still hold?',
    write('src/bucket.lua', md`
      local rate, burst = tonumber(ARGV[1]), tonumber(ARGV[2])
      local time = redis.call('TIME')
      local now = time[1] + time[2] / 1e6
      local state = redis.call('HMGET', KEYS[1], 'tokens', 'at')
      local left = math.min(burst, (state[1] or burst) + (now - (state[2] or now)) * rate)
      if left < 1 then return 0 end
      redis.call('HSET', KEYS[1], 'tokens', left - 1, 'at', now)
      redis.call('EXPIRE', KEYS[1], math.ceil(burst / rate))
      return 1`, { reasoning: 'Each process has its own map. The buckets must be shared, and updated atomically.' }),
    md`
      **No.** Each instance keeps its own buckets, so an account would get 40 requests a second.

      I drafted ~src/bucket.lua~, which refills and spends a shared bucket in one atomic Redis call. It uses Redis's clock, so
      the instances need not agree on the time.`)
  await say(redis, 'How much latency does that add?', md`
    One round trip, typically **under 1 ms** within a zone. Next to an 80 ms query, that is about 1%.

    | Store | Added latency | Limit on 4 instances |
    |---|--:|--:|
    | In memory | none | 40/s |
    | Redis | < 1 ms | 10/s |`)

  const failover = await branch(dsh, redis, 4, 'When Redis is down')
  await say(failover, 'And if Redis goes down? It must not take the API with it.', md`
    **Fall back to the in-memory bucket** at a quarter of the rate. The API stays up and stays protected.

    ~~~js
    const allowed = await shared.take(id, { timeout: 20 })
      .catch(() => local.take(id, { rate: RATE / INSTANCES }))
    ~~~

    Letting everything through would invite the same outage, and refusing everything would cause one.`)

  const aside = await dsh.session(project)
  const question = 'How do I undo my last commit but keep the changes?'
  model.title(question, 'Undo the last commit')
  await say(aside, question, md`
    ~~~sh
    git reset --soft HEAD^
    ~~~

    The commit is gone and its changes stay staged. If you have already pushed it, use ~git revert HEAD~ instead.`)

  return {
    [main]: 'ready to merge',
    [sliding]: 'the token bucket is the safer choice',
    [redis]: 'One round trip',
    [failover]: 'would invite the same outage',
    [aside]: 'its changes stay staged',
  }
}
