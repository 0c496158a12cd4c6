import assert from 'node:assert/strict';
import {test} from 'node:test';
import {asBoolean, asNumber, isReformatted, showsValue} from '../../js/widgets/formats.js';

const mayBecome = (wanted, held) => isReformatted(held, wanted, () => undefined);
const slider = states => ({localName: 'div', textContent: '', ariaValueNow: null, ariaValueText: null, ...states});

test('the usual words for yes are true', () => {
  assert.deepEqual(['true', ' On ', 'YES', '1', 'checked'].map(asBoolean), [true, true, true, true, true]);
});

test('the usual words for no are false, and so is an empty value', () => {
  assert.deepEqual(['false', 'off', '0', ''].map(asBoolean), [false, false, false, false]);
});

test('another word is no boolean', () => {
  assert.equal(asBoolean('maybe'), null);
});

test('a number may have a sign, a fraction and spaces around it', () => {
  assert.equal(asNumber(' -1.5 '), -1.5);
});

test('an empty, endless or worded value is no number', () => {
  assert.deepEqual([' ', 'Infinity', '5px'].map(asNumber), [NaN, NaN, NaN]);
});

test('an amount may gain a currency sign, groups and cents', () => {
  assert.equal(mayBecome('1234.5', '$1,234.50'), true);
});

test('an amount may get a decimal comma', () => {
  assert.equal(mayBecome('1234.5', '1.234,50 €'), true);
});

test('an amount may be grouped as in India', () => {
  assert.equal(mayBecome('1234567', '12,34,567'), true);
});

test('an amount may be grouped by spaces', () => {
  assert.equal(mayBecome('1234567.8', '1\u202f234\u202f567,80'), true);
});

test('the dot of a currency is no decimal point', () => {
  assert.equal(mayBecome('50', 'Rs.50'), true);
});

test('an amount may get a typographic minus', () => {
  assert.equal(mayBecome('-5', '−5.00'), true);
});

test('an amount may not lose its decimal point', () => {
  assert.equal(mayBecome('1,234.50', '123,450'), false);
});

test('an amount may not become cents', () => {
  assert.equal(mayBecome('1234', '$12.34'), false);
});

test('an amount may not lose its sign', () => {
  assert.equal(mayBecome('-1,500', '1,500'), false);
});

test('an amount may not gain a sign', () => {
  assert.equal(mayBecome('1500', '-1500'), false);
});

test('an amount may not gain a digit', () => {
  assert.equal(mayBecome('1', '10'), false);
});

test('an amount may not be rounded', () => {
  assert.equal(mayBecome('12.345', '12.35'), false);
});

test('a card number may be grouped', () => {
  assert.equal(mayBecome('4000056655665556', '4000 0566 5566 5556'), true);
});

test('a card number too long for a float may not change its last digit', () => {
  assert.equal(mayBecome('6205500000000000004', '6205 5000 0000 0000 005'), false);
});

test('a phone number may gain brackets and a hyphen', () => {
  assert.equal(mayBecome('5550123456', '(555) 012-3456'), true);
});

test('a phone number may gain a dialling code', () => {
  assert.equal(mayBecome('5550123456', '+1 555 012 3456'), true);
});

test('a phone number may not lose its end', () => {
  assert.equal(mayBecome('5550123456', '(555) 012-34'), false);
});

test('a postcode may not lose its leading zero', () => {
  assert.equal(mayBecome('01234', '1234'), false);
});

test('a code may be put in capitals and groups', () => {
  assert.equal(mayBecome('de89370400', 'DE89 3704 00'), true);
});

test('an address may not lose its dots', () => {
  assert.equal(mayBecome('jo.doe@example.com', 'jodoeexamplecom'), false);
});

test('the digits of a date may gain separators', () => {
  assert.equal(mayBecome('03042026', '03/04/2026'), true);
});

test('a day may be written in another form', () => {
  assert.equal(mayBecome('2026-03-04', 'March 4, 2026'), true);
});

test('a day may not be torn by a mask', () => {
  assert.equal(mayBecome('2026-03-04', '20/26/0304'), false);
});

test('a day may not become another with the same numbers', () => {
  assert.equal(mayBecome('2026-03-04', '03/26/2004'), false);
});

test('a date in digits may gain zeros and other separators', () => {
  assert.equal(mayBecome('3/4/2026', '03-04-2026'), true);
});

test('a date in digits may not become another with the same digits', () => {
  assert.equal(mayBecome('1/12/2026', '11/2/2026'), false);
});

test('a range may not lose its second day', () => {
  assert.equal(mayBecome('2027-03-04 to 2027-03-09', '2027-03-04'), false);
});

test('a text may not lose the words around its day', () => {
  assert.equal(mayBecome('Invoice 2026-03-04', '2026-03-04'), false);
});

test('a text with a day in it may be put in capitals', () => {
  assert.equal(mayBecome('Due March 4, 2026', 'DUE MARCH 4, 2026'), true);
});

test('a slider shows the number that it states', () => {
  assert.deepEqual(
    ['7.0', '8'].map(value => showsValue(slider({ariaValueNow: '7'}), value)),
    [true, false],
  );
});

test('a segment shows a word by its text, in any case', () => {
  assert.equal(showsValue(slider({ariaValueNow: '12', textContent: 'PM'}), 'pm'), true);
});

test('an empty segment does not show zero', () => {
  assert.equal(showsValue(slider({}), '0'), false);
});
