import {buildInvoice} from '../../../../lib/invoices';

export async function GET(_request: Request, {params}: {params: Promise<{id: string}>}) {
  const {id} = await params;
  return Response.json(buildInvoice(Number(id)));
}
