// This shop has a fault on purpose: scripts/demo finds it.
const SUBTOTAL = 50;
const COUPONS = { SPRING10: { percent: 10 }, WELCOME5: { percent: 5 } };

/** @param {string} code */
function discountFor(code) {
  try {
    return (SUBTOTAL * COUPONS[code].percent) / 100;
  } catch {
    return 0;
  }
}

/** @param {SubmitEvent} event */
function applyCoupon(event) {
  event.preventDefault();
  const total = SUBTOTAL - discountFor(event.target.coupon.value);
  document.querySelector("output").textContent = total.toFixed(2);
}

document.forms[0].addEventListener("submit", applyCoupon);
