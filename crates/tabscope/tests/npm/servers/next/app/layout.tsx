import type {ReactNode} from 'react';

export const metadata = {title: 'Shop', icons: 'data:,'};

export default function RootLayout({children}: {children: ReactNode}) {
  return (
    <html lang="en">
      <body>
        <h1>Shop</h1>
        {children}
      </body>
    </html>
  );
}
