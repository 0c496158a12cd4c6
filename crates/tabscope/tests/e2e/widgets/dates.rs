//! Dates in segments, and calendars behind a field.

use super::*;

fn segments() -> Tab {
    let segment = |name: &str, max: u32| {
        format!(
            "<span role=spinbutton tabindex=0 aria-label={name} aria-valuemin=1 aria-valuemax={max} aria-valuenow=1>1</span>"
        )
    };
    Tab::with(&format!(
        "<div role=group aria-label=Due id=due>{}/{}/{}</div><script>for (const part of due.children) {{ let typed; part.onfocus = () => typed = '';
        part.onkeydown = ({{key}}) => /\\d/.test(key) && (part.textContent = part.ariaValueNow = +(typed += key)) }}</script>",
        segment("month", 12),
        segment("day", 31),
        segment("year", 9999)
    ))
}

/// The calendar starts in January 2026, and `pick` runs with the day that is clicked.
fn calendar(attributes: &str, pick: &str) -> Tab {
    Tab::with(&format!(
        "<input id=field aria-label=Due {attributes}><div id=box role=dialog hidden style=position:absolute;width:280px>
        <button aria-label='Previous month' onclick=draw(--month)>&lt;</button><button aria-label='Next month' onclick=draw(++month)>&gt;</button><div id=days></div></div>
        <script>let month = 0; const draw = () => days.innerHTML = Array.from({{length: 28}}, (_, n) =>
            `<button aria-selected=false aria-label='${{new Date(2026, month, n + 1).toLocaleDateString('en', {{dateStyle: 'long'}})}}'>${{n + 1}}</button>`).join('');
        field.onclick = field.oninput = () => {{ box.hidden = false; draw() }};
        days.onclick = ({{target}}) => {{ const day = new Date(target.ariaLabel).toLocaleDateString('en'); {pick} }}</script>"
    ))
}

const TAKE: &str = "log(field.value = day); box.hidden = true";

#[test]
fn a_whole_date_goes_into_its_segments_in_their_order() {
    let tab = segments();
    assert_has!(tab.fill("group \"Due\"", "2026-03-14"), "Successfully");
    assert_eq!(tab.js("due.textContent"), "3/14/2026");
}

#[test]
fn one_segment_is_set_and_the_others_stay() {
    let tab = segments();
    tab.fill("spinbutton \"day\"", "27");
    assert_eq!(tab.js("due.textContent"), "1/27/1");
}

#[test]
fn a_calendar_behind_a_read_only_field_is_turned_to_the_day() {
    let tab = calendar("readonly", TAKE);
    assert_has!(tab.fill("\"Due\"", "2026-03-14"), "Successfully");
    assert_eq!(tab.js("logged"), json!(["3/14/2026"]));
}

#[test]
fn a_typed_day_is_also_chosen_in_the_calendar() {
    let tab = calendar("", TAKE);
    tab.fill("\"Due\"", "2025-12-02");
    assert_eq!(tab.js("logged"), json!(["12/2/2025"]));
}

#[test]
fn a_day_that_the_calendar_ignores_is_an_error() {
    assert_has!(refused_fill(&calendar("", ""), "\"Due\"", "2026-01-09"), "does not take a click");
}

#[test]
fn a_day_is_typed_as_the_placeholder_shows() {
    let tab = Tab::with("<input id=field aria-label=Due placeholder=DD.MM.YYYY>");
    tab.fill("\"Due\"", "2026-03-04");
    assert_eq!(tab.js("field.value"), "04.03.2026");
}

#[test]
fn a_calendar_that_was_there_before_is_not_the_fields() {
    let tab = calendar("", TAKE);
    tab.js("(field.click(), document.body.insertAdjacentHTML('beforeend', '<input aria-label=Note style=margin-left:400px>'))");
    tab.fill("\"Note\"", "2026-01-20");
    assert_eq!(tab.js("logged"), json!([]));
}

#[test]
fn a_far_year_is_reached_by_the_calendars_own_field() {
    let tab = calendar("readonly", TAKE);
    tab.js("box.insertAdjacentHTML('afterbegin', '<input value=2026 onchange=\"draw(month = (value - 2026) * 12)\">')");
    tab.fill("\"Due\"", "1885-03-04");
    assert_eq!(tab.js("logged"), json!(["3/4/1885"]));
}

#[test]
fn a_day_is_typed_as_the_description_says() {
    let tab = Tab::with(
        "<input id=field aria-label=Start role=combobox aria-haspopup=dialog aria-describedby=hint><p id=hint>Format: mm/dd/yyyy",
    );
    assert_lacks!(tab.fill("\"Start\"", "2027-03-14"), "The page changed the value");
    assert_eq!(tab.js("field.value"), "03/14/2027");
}

#[test]
fn another_day_with_the_same_numbers_is_not_taken_for_the_day() {
    let tab = Tab::with("<input aria-label=Start oninput=\"value = '03/26/2004'\">");
    assert_has!(refused_fill(&tab, "\"Start\"", "2026-03-04"), "03/26/2004");
}

#[test]
fn a_calendar_is_turned_by_buttons_that_only_their_data_names() {
    let tab = calendar("readonly", TAKE);
    tab.js("[...box.querySelectorAll(':scope > button')].map(it => { it.dataset.action = it.ariaLabel.slice(0, 4); it.ariaLabel = null })");
    tab.fill("\"Due\"", "2026-03-14");
    assert_eq!(tab.js("logged"), json!(["3/14/2026"]));
}
