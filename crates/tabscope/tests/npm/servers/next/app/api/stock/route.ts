import {checkStock} from '../../../lib/stock';

export async function GET() {
  return Response.json(checkStock());
}
