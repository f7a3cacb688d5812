import { call } from '../harness/model.ts'
import { ask, branch, md, read, type Story, write } from './story.ts'

const PROJECT = {
  'sql/list-orders.sql': md`
    SELECT id, status, total, created_at FROM orders
    WHERE shop_id = $1
    ORDER BY created_at DESC, id DESC
    LIMIT 20 OFFSET $2;`,
  'sql/schema.sql': md`
    CREATE TABLE orders (id bigint PRIMARY KEY, shop_id bigint, status text, total numeric, created_at timestamptz);
    CREATE INDEX orders_shop ON orders (shop_id);`,
  'docs/执行计划.txt': md`
    Limit (actual time=2310.2..2310.3 rows=20)
      -> Sort (actual time=2310.2..2310.2 rows=20)
           Sort Key: created_at DESC, id DESC
           -> Index Scan using orders_shop on orders (actual time=0.1..1985.0 rows=860000)`,
}

export const slowOrders: Story = async dsh => {
  const { model, say } = dsh
  const main = await dsh.session(dsh.workspace('订单服务', PROJECT))

  const opening = '大商家的订单列表要两秒多才能打开，帮我查查原因。'
  model.title(opening, '订单列表为什么变慢了')
  await say(main, opening,
    read(['sql/list-orders.sql', 'sql/schema.sql', 'docs/执行计划.txt'], { reasoning: '先看查询、表结构和执行计划。' }),
    {
      reasoning: '索引只能按商家过滤，不能提供顺序，所以每次都要读出这个商家的全部订单。',
      text: md`
        **为了显示 20 条订单，数据库读了 86 万行。** 现有索引只有 ~shop_id~，没法按时间顺序取数，只能全部读出来再排序。

        | 步骤 | 行数 | 耗时 |
        |---|--:|--:|
        | 读出该商家的全部订单 | 860,000 | 1,985 ms |
        | 按时间排序 | 860,000 | 325 ms |
        | 取第一页 | 20 | < 1 ms |`,
    })

  await Promise.all([
    say(main, '那就加个合适的索引吧。',
      ask('上线方式', '普通建索引会阻塞写入。你想怎么上线？', { 在线创建: '不阻塞下单，耗时较长', 停机窗口: '更快，但期间不能下单' }),
      write('sql/add-index.sql', 'CREATE INDEX CONCURRENTLY orders_shop_time ON orders (shop_id, created_at DESC, id DESC);'),
      md`
        迁移脚本已写好。**联合索引**的顺序与查询一致，读够 20 行就能停下，也不用再排序。

        ~~~sql
        CREATE INDEX CONCURRENTLY orders_shop_time
          ON orders (shop_id, created_at DESC, id DESC);
        ~~~

        第一页的代价从 $O(n)$ 降到 $O(\log n)$。`),
    dsh.answer(main, '在线创建'),
  ])

  const check = '检查 sql/add-index.sql 在生产库上执行有哪些风险。'
  model.on(check, read(['sql/add-index.sql', 'sql/schema.sql']), md`
    有两点：~CONCURRENTLY~ 不能在事务里执行；中途失败会留下无效索引，重试前要先删掉。`)
  await say(main, '上线前再排查一遍风险。',
    call('subagent', { description: '排查迁移风险', prompt: check, run_in_background: false }),
    md`
      **可以上线**，按这个顺序来：

      1. 在事务之外执行脚本
      2. 确认 ~indisvalid~ 为真，否则删掉重建
      3. 观察一天后，删除多余的旧索引`)

  const cache = await branch(dsh, main, 1, '加一层缓存')
  await say(cache, '不动数据库，加缓存行不行？', md`
    **效果有限。** 每来一笔新订单，第一页的缓存就会失效，而最慢的恰恰是订单最多的商家。设命中率为 $h$：

    $$\bar T = h \cdot 2\,\text{ms} + (1 - h) \cdot 2310\,\text{ms}$$

    即使命中率达到 80%，平均也要 464 ms。`)

  const cursor = await branch(dsh, main, 2, '改用游标分页')
  await say(cursor, '翻到第 5000 页还是很慢，怎么办？',
    write('sql/list-orders-after.sql', md`
      SELECT id, status, total, created_at FROM orders
      WHERE shop_id = $1 AND (created_at, id) < ($2, $3)
      ORDER BY created_at DESC, id DESC LIMIT 20;`),
    md`
      **改用游标分页。** ~OFFSET~ 要先跳过前面所有的行；游标直接从上一页的最后一条接着读。

      | 页码 | OFFSET 读取行数 | 游标读取行数 |
      |--:|--:|--:|
      | 1 | 20 | 20 |
      | 5,000 | 100,000 | 20 |`)
  await say(cursor, '前端需要改什么？', md`
    把页码换成“加载更多”，每次带上接口返回的 ~next_cursor~。这样翻页时即使有新订单进来，也不会出现重复的行。`)

  const jump = await branch(dsh, cursor, 3, '保留跳页功能')
  await say(jump, '运营同事离不开跳页，能保留吗？', md`
    可以**两种并用**：前 50 页照常跳页，最多读 1,000 行；更早的订单改为按日期跳转，选中的日期就是游标的起点。`)

  return { [main]: '删除多余的旧索引', [cache]: '即使命中率达到', [cursor]: '也不会出现重复的行', [jump]: '选中的日期就是游标的起点' }
}
