import { dshIn } from './running-dsh.ts'

test('DSH is told from other programs by its command line', () => {
  const listing = [
    ' 1 node /usr/local/bin/dsh web',
    ' 2 "C:\\Program Files\\nodejs\\node.exe" C:\\npm\\node_modules\\@deepseek-ai\\dsh\\lib\\bin.js web\r',
    ' 3 /Applications/DeepSeek Harness.app/Contents/MacOS/DeepSeek Harness',
    ' 4 node /usr/local/bin/dsh --profile headless fix the plugin dsh-grove please',
    ' 5 node /usr/local/bin/dsh plugin --profile web exec dsh-grove purge',
    ' 6 node /usr/local/bin/dsh-grove purge --home /data/dsh',
    ' 7 vim /home/me/dsh',
  ]
  expect(dshIn(listing.join('\n'))).toEqual([1, 2, 3, 4])
})
