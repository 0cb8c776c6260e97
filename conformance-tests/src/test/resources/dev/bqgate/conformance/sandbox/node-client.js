// Loads, streams, queries and lists with Google's client, and prints what it saw.
const { BigQuery } = require('@google-cloud/bigquery');
const { OAuth2Client } = require('google-auth-library');

const { ENDPOINT, DATASET, CSV_FILE } = process.env;

// With a project and a fixed token, the client contacts nothing but the endpoint.
const authClient = new OAuth2Client();
authClient.setCredentials({ access_token: 'sandbox-token' });
const bigQuery = new BigQuery({ projectId: 'sandbox', apiEndpoint: ENDPOINT, authClient });

async function main() {
  const dataset = bigQuery.dataset(DATASET);
  const table = dataset.table('visits');
  const [load] = await table.load(CSV_FILE, { sourceFormat: 'CSV', autodetect: true });
  console.log('loaded', load.statistics.load.outputRows);

  await table.insert([{ id: 3, seen: '2024-01-03 00:00:00' }]);
  const [rows] = await dataset.query({
    query: 'SELECT id, seen FROM visits WHERE id >= @least ORDER BY id',
    params: { least: 2 },
  });
  rows.forEach((row) => console.log(`${row.id} ${row.seen.value}`));

  const [tables] = await dataset.getTables();
  console.log('tables', tables.map((listed) => listed.id).join());
}

main();
