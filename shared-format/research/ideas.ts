import { excerpt } from '../safe-text/line.ts'
import { termsOf } from './likeness.ts'
import { LIMITS } from './model.ts'

// These rules give up most ideas to keep out narration. `test/research/precision.test.ts` measures a change to them.

export const IDEA_KINDS = ['question', 'hypothesis', 'evidence', 'decision', 'dead_end', 'conclusion'] as const

export interface Idea {
  kind: (typeof IDEA_KINDS)[number]
  title: string
}

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'), 'i')

/** A sentence with any of these is about the work or about someone else's words, whatever else it says. */
const NARRATION = anyOf(
  /\b(?:the user|they) (?:wants?|ask\w*|says?|said|is|probably|mention\w*)\b|\b(?:says?|said|claims?)\b|用户(?:想|说|让|问|要|可能|反馈)|(?:注释|文档)\S{0,2}(?:说|写)/,
  /\blet(?: me|['’]s)\b|\bI(?: need| have| want| ought) to\b|\bI should\b|\bI (?:don['’]t|do not) know\b|让我|我先|看看|接下来|需要先|之后再/,
  /^(?:if|unless|suppose|assuming|when|once)\b|\b(?:see|check|test) (?:if|whether)\b|^(?:如果|假如|要是|假设)|是不是也/,
  /\b(?:the|my|this) (?:edit|patch|command|tool|grep|search)\b|\bsandbox\b|\bold.string\b|\btypo\b|刚才|编辑|命令|沙箱/,
  /\b(?:my|the|an?|short|final) (?:answer|reply|summary)\b|\bresearch tree\b|\bexplore_tree|\bn\d+\b|回答|研究树/,
  /\b(?:the|this) file (?:is|was|has)\b|\b(?:tests?|everything) pass|这个文件|全部通过|都通过/,
)

const MEASURED = /\d|\b(?:every|each|never|only)\b|每次|从不|只有/

/** The first that matches gives the kind. `also` must match too. */
const CUES: { kind: Idea['kind']; cue: RegExp; also?: RegExp }[] = [
  { kind: 'question', cue: /^why (?:does|do|did|is|are|was|would)\b.*\?$|\bopen question is\b|\bunclear (?:why|whether)\b|^为什么.*[?？]$|不(?:清楚|确定)(?:为什么|是否)/ },
  {
    kind: 'dead_end',
    cue: anyOf(
      /\b(?:made|makes) no difference\b|\bhad no effect\b|\bis a dead end\b|\b(?:can|that|this|which) rules? out\b/,
      /^\w+ing\b.*\b(?:did|does|will|wo)(?: not|n['’]t) (?:help|work|fix|improve|change)\b.{8}|^\w+ing\b.*\bdid(?: not|n['’]t) help\b/,
      /\bdid(?: not|n['’]t) help\b.*\bstill\b|^I tried\b.*\bbut\b.*\b(?:still|same)\b/,
      /(?:把|试过|试了).*没有?(?:效果|改善|帮助)|走不通|(?:方案|办法|思路|方法).*行不通|(?:可以|已经|这就)排除/,
    ),
  },
  {
    kind: 'hypothesis',
    cue: anyOf(
      /\bI suspect (?!I\b|there)|\bmy (?:hypothesis|theory|guess) is\b|\bpossible (?:explanation|cause) is\b/,
      /\b(?:might|may|could|likely|probably|possibly) (?:be )?(?:caused by|due to|triggered by|explained by|stems? from|comes? from)\b/,
      /我(?:怀疑|猜测|推测)(?!自己|我)|(?:可能|也许|或许)是因为(?!我)|(?:可能|也许|或许)是.*(?:导致|造成|引起)|原因可能是/,
    ),
  },
  {
    kind: 'conclusion',
    cue: /\b(?:root cause|culprit|real (?:problem|cause)) (?:is|was)\b|\bturns out\b.*\bbecause\b|(?:根本原因|根因|结论)(?:是|在于)|问题出在(?!哪)/,
  },
  {
    kind: 'decision',
    cue: /\b(?:I|we)(?:['’]ll| will) go with\b|\b(?:I|we)(?:['’]ve| have)? decided to\b|\bwe should use\b/,
    also: /\b(?:because|since)\b/,
  },
  { kind: 'decision', cue: /决定(?:统一|采用|改用|使用|保留)|最终(?:选择|采用)/, also: /[,，]/ },
  {
    kind: 'evidence',
    cue: anyOf(
      /\b(?:profiler?|benchmarks?|traces?|logs?|metrics|measurements?|data|snapshot|dump|flame ?graph|plan) (?:shows?|confirms?|reveals?)\b/,
      /(?:日志|压测|监控|火焰图|抓包|实验|执行计划|数据)(?:结果)?(?:显示|表明)|实测/,
    ),
    also: MEASURED,
  },
  { kind: 'evidence', cue: /^(?:this|that) confirms that\b|^这(?:证实|证明)了/ },
]

const OPENER = /^(?:(?:so|ok|okay|hmm+|well|wait|actually|now|but|and|also)\b[,:]? +|(?:所以|那么|好的|嗯|等等)[，,]?)+/i
const LEAST_TERMS = 4
const MOST_CHARS = 300
/** Of a turn's reasoning, from its end: later thoughts overrule earlier ones. */
const READ_CHARS = 100_000
export const IDEAS_PER_TURN = 6

export function sentencesOf(text: string): string[] {
  const prose = text.split('```').filter((_, n) => n % 2 === 0).join('\n')
  return prose.slice(-READ_CHARS).split(/(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs)\.)\s+|(?<=[。！？])|\n/).map(line => line.replace(/^\s*(?:[-*>]|\d+[.)])\s+/, '').trim()).filter(Boolean)
}

export function ideaIn(sentence: string): Idea | undefined {
  if (sentence.length > MOST_CHARS) return undefined
  const text = sentence.replace(OPENER, '')
  const lower = text.toLowerCase().replace(/\bi\b/g, 'I')
  const found = CUES.find(({ cue, also }) => cue.test(lower) && (also?.test(lower) ?? true))
  if (!found || NARRATION.test(text) || (found.kind !== 'question' && /[?？]$/.test(text)) || termsOf(text).size < LEAST_TERMS) return undefined
  const title = text.replace(/^[a-z](?=[a-z]* )/, letter => letter.toUpperCase()).replace(/[.。]$/, '')
  return { kind: found.kind, title: excerpt(title, LIMITS.title) }
}

export const ideasIn = (reasoning: string): Idea[] => sentencesOf(reasoning).flatMap(sentence => ideaIn(sentence) ?? []).slice(-IDEAS_PER_TURN)

/** The sentence of a prompt that says what is wanted. A greeting has none. */
export function goalIn(prompt: string): string | undefined {
  const sentence = sentencesOf(prompt).find(candidate => termsOf(candidate).size >= 2 && !/^(?:hi|hello|hey|thanks?|good \w+|你好|您好|谢谢).{0,8}$/i.test(candidate))
  return sentence?.replace(/[.。]$/, '')
}
