interface Layout {
  columns: string[];
}

const layouts: Record<string, Layout> = {
  daily: {columns: ['order', 'customer']},
  weekly: {columns: ['day', 'orders', 'revenue']},
};

export function exportReport(period: string): Promise<{name: string; header: string}> {
  return new Promise(resolve => {
    setTimeout(() => {
      const header = layouts[period].columns.join(',');
      resolve({name: `${period}.csv`, header});
    }, 10);
  });
}
