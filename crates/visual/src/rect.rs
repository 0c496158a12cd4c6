//! A rectangle of pixels.

/// A rectangle in the pixels of the newer picture.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub left: u32,
    pub top: u32,
    pub right: u32,
    pub bottom: u32,
}

impl Rect {
    /// The pixels that a box of x, y, width and height touches.
    pub fn around([x, y, width, height]: [f64; 4]) -> Self {
        Self { left: x as u32, top: y as u32, right: (x + width).ceil() as u32, bottom: (y + height).ceil() as u32 }
    }

    pub fn width(self) -> u32 {
        self.right.saturating_sub(self.left)
    }

    pub fn height(self) -> u32 {
        self.bottom.saturating_sub(self.top)
    }

    pub fn meets(self, other: Self) -> bool {
        self.left < other.right && other.left < self.right && self.top < other.bottom && other.top < self.bottom
    }

    pub fn union(self, other: Self) -> Self {
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Self { left, top, right: self.right.max(other.right), bottom: self.bottom.max(other.bottom) }
    }
}
