import { hash } from '../hash.ts'
import type { Block, MarkdownDocument } from '../merge/markdown.ts'
import type { Branch, Tree, Turn } from '../model.ts'
import { plainLine, safeLine } from '../safe-text/line.ts'
import { mermaidLabel } from '../safe-text/mermaid.ts'
import { stateOf } from '../stats.ts'
import { indexOf } from '../tree.ts'
import { remarksAt } from './annotations.ts'
import { fileId, noteLink, type RenderContext, wikiLink } from './context.ts'
import { joined, mainPoints, markOf, paragraphs, pointPhrase, pointsBeside, statePhrase, titleOf, turnLabel } from './phrases.ts'

/** Mermaid shrinks a diagram to the width of the note; with more nodes than this it cannot be read. */
const NODES_PER_DIAGRAM = 32
const POINTS_PER_TURN = 2

const SHAPES = { root: ['(', ')'], branch: ['{{', '}}'], turn: ['(', ')'], point: ['[', ']'] } as const

interface MapNode {
  key: string
  label: string
  shape: keyof typeof SHAPES
  children: MapNode[]
  size: number
}

function mapNode(key: string, label: string, shape: MapNode['shape'], children: MapNode[] = []): MapNode {
  return { key, label, shape, children, size: children.reduce((sum, { size }) => sum + size, 1) }
}

function nodesOf(context: RenderContext, tree: Tree): MapNode {
  const { words } = context
  const index = indexOf(tree)
  const branchNode = (branch: Branch): MapNode =>
    mapNode(branch.id, `${markOf(branch)} ${titleOf(words, branch)}`, 'branch', contents(branch))

  function contents(branch: Branch): MapNode[] {
    const leaving = (turn: number): MapNode[] => index.leaving(branch.id, turn).map(branchNode)
    const remarks = (key: string, turn?: Turn): MapNode[] => remarksAt(context, branch, turn, 60).map((line, n) => mapNode(`${key} remark ${n}`, line, 'point'))
    if (branch.kind === 'subagent') return [0, ...branch.turns.map(({ turn }) => turn)].flatMap(leaving)
    return remarks(branch.id).concat(leaving(0), branch.turns.map(turn => {
      const key = `${turn.session} ${turn.turn}`
      const points = mainPoints(pointsBeside(tree, turn)).slice(0, POINTS_PER_TURN)
      const label = joined(String(turn.turn), statePhrase(words, stateOf(turn)), turnLabel(words, turn))
      const pointNodes = points.map((point, n) => mapNode(`${key} ${n}`, pointPhrase(words, point, 36), 'point'))
      return mapNode(key, label, 'turn', [...pointNodes, ...remarks(key, turn), ...leaving(turn.turn)])
    }))
  }

  const [root, ...others] = index.roots
  return mapNode(tree.id, titleOf(words, tree), 'root', [...(root ? contents(root) : []), ...others.map(branchNode)])
}

/** Cuts the tree into diagrams. Where a subtree is cut, its node stays as a stub and heads diagrams of its own. */
function split(root: MapNode): MapNode[] {
  const diagrams: MapNode[] = []
  const heads = [root]
  for (const head of heads) {
    let shown: MapNode[] = []
    let size = 1
    const close = (): void => {
      diagrams.push(mapNode(`${head.key} from ${shown[0]?.key ?? ''}`, head.label, 'root', shown))
      shown = []
      size = 1
    }
    for (const child of head.children) {
      const wanted = child.size < NODES_PER_DIAGRAM ? child.size : NODES_PER_DIAGRAM / 2
      if (size + wanted > NODES_PER_DIAGRAM) close()
      const node = cutTo(NODES_PER_DIAGRAM - size, child, heads)
      shown.push(node)
      size += node.size
    }
    close()
  }
  return diagrams
}

function cutTo(room: number, node: MapNode, heads: MapNode[]): MapNode {
  if (node.size <= room) return node
  let spare = room - 1 - node.children.length
  if (spare >= 0) {
    return mapNode(node.key, node.label, node.shape, node.children.map(child => {
      const shown = cutTo(spare + 1, child, heads)
      spare -= shown.size - 1
      return shown
    }))
  }
  heads.push(node)
  return mapNode(node.key, `${plainLine(node.label, 56)} ↓`, node.shape)
}

/** The tree as Mermaid mind maps. Turns are numbered, because Mermaid does not draw siblings in order. */
export function renderMindmap(context: RenderContext, tree: Tree): MarkdownDocument {
  const { words } = context
  const [root] = tree.branches
  const links = joined(root && noteLink(context, root, words.openNote), wikiLink(context.pathOf(fileId.canvas(tree.id)), words.canvas))
  const blocks: Block[] = [{ id: 'head', text: paragraphs(`# ${safeLine(titleOf(words, tree))}`, links) }]

  function addNode({ key, label, shape, children }: MapNode, depth: number): void {
    const id = `g${hash(key)}`
    const [open, close] = SHAPES[shape]
    blocks.push({ id, style: 'node', text: `${'  '.repeat(depth)}${id}${open}"${context.reuse(`label ${label}`, () => mermaidLabel(label, 72))}"${close}` })
    for (const child of children) addNode(child, depth + 1)
  }

  const diagrams = split(nodesOf(context, tree))
  diagrams.forEach((diagram, n) => {
    const id = hash(diagram.key).slice(0, 8)
    const heading = diagrams.length > 1 && `## ${words.diagram(n + 1)} · ${safeLine(diagram.label, 80)}`
    blocks.push({ id: `map-${id}`, text: paragraphs(heading, '```mermaid\nmindmap') })
    addNode(diagram, 1)
    blocks.push({ id: `end-${id}`, style: 'node', text: `%% grove:end-${id}\n\`\`\`` })
  })
  return { id: fileId.mindmap(tree.id), properties: {}, blocks }
}
