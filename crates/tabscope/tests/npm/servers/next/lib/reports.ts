interface Layout {
  columns: string[];
}

const layouts: Record<string, Layout> = {
  daily: {columns: ['order', 'customer']},
  weekly: {columns: ['day', 'orders', 'revenue']},
};

function layoutOf(period: string): Layout {
  if (!(period in layouts)) {
    process.exit(1);
  }
  return layouts[period];
}

export async function exportReport(period: string) {
  return {name: `${period}.csv`, header: layoutOf(period).columns.join(',')};
}
