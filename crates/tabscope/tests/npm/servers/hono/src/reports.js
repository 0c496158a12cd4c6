const layouts = {
  daily: {columns: ['order', 'customer']},
  weekly: {columns: ['day', 'orders', 'revenue']},
};

export function exportReport(period) {
  return new Promise(resolve => {
    setTimeout(() => {
      const header = layouts[period].columns.join(',');
      resolve({name: `${period}.csv`, header});
    }, 10);
  });
}
