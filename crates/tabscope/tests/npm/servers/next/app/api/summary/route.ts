import {summarize} from '../../../lib/stock';

export async function GET() {
  return Response.json(await summarize());
}
