use crate::Done;
use crate::schema::domain;

domain! {
    "Emulation"
    commands {
        ClearDeviceMetricsOverride = "clearDeviceMetricsOverride" {} -> Done;
        ClearGeolocationOverride = "clearGeolocationOverride" {} -> Done;
        SetCpuThrottlingRate = "setCPUThrottlingRate" { rate: f64 } -> Done;
        SetDeviceMetricsOverride = "setDeviceMetricsOverride" {
            width: u32,
            height: u32,
            device_scale_factor: f64,
            mobile: bool,
            screen_orientation: Option<ScreenOrientation>,
        } -> Done;
        SetEmulatedMedia = "setEmulatedMedia" { media: Option<String>, features: Vec<MediaFeature> } -> Done;
        SetFocusEmulationEnabled = "setFocusEmulationEnabled" { enabled: bool } -> Done;
        SetGeolocationOverride = "setGeolocationOverride" { latitude: f64, longitude: f64, accuracy: f64 } -> Done;
        SetLocaleOverride = "setLocaleOverride" { locale: Option<String> } -> Done;
        SetTimezoneOverride = "setTimezoneOverride" { timezone_id: String } -> Done;
        SetTouchEmulationEnabled = "setTouchEmulationEnabled" { enabled: bool } -> Done;
    }
    sent {
        MediaFeature { name: &'static str, value: String }
        ScreenOrientation { kind as "type": &'static str, angle: u16 }
    }
}
