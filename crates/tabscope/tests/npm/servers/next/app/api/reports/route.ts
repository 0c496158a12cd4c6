import {exportReport} from '../../../lib/reports';

export async function POST() {
  return Response.json(await exportReport('monthly'));
}
