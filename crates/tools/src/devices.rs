//! A few common devices, for `emulate`.

pub struct Device {
    pub name: &'static str,
    /// In the form that `emulate` takes.
    pub viewport: &'static str,
    pub user_agent: &'static str,
}

const IPHONE: &str = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) \
    Version/18.5 Mobile/15E148 Safari/604.1";
const IPAD: &str = "Mozilla/5.0 (iPad; CPU OS 18_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) \
    Version/18.5 Mobile/15E148 Safari/604.1";
const ANDROID: &str = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) \
    Chrome/140.0.0.0 Mobile Safari/537.36";

pub const DEVICES: [Device; 5] = [
    Device { name: "iPhone SE", viewport: "375x667x2,mobile,touch", user_agent: IPHONE },
    Device { name: "iPhone 15", viewport: "393x852x3,mobile,touch", user_agent: IPHONE },
    Device { name: "Pixel 8", viewport: "412x915x2.625,mobile,touch", user_agent: ANDROID },
    Device { name: "Galaxy S24", viewport: "360x780x3,mobile,touch", user_agent: ANDROID },
    Device { name: "iPad", viewport: "820x1180x2,mobile,touch", user_agent: IPAD },
];
