export {placeOf} from '../dom/boxes.js';
export {describeAt, describeElement} from '../dom/descriptions.js';
export {isAttached} from '../dom/members.js';
export {nextFrame, nextPaint, schemeOnceLoaded, whenIdle} from '../dom/timing.js';
export {elementOf, focusedElement} from '../dom/tree.js';
export {frameSize, pinchOffset, reachesSize, scrollToTop, viewMetrics} from '../dom/viewport.js';
export {isPerceived} from '../dom/visibility.js';
export {endWatch, watchChanges, whenCalm} from '../effects/changes.js';
export {editedField} from '../effects/edits.js';
export {formProblems} from '../effects/notices.js';
export {aim, confirmAim, disarmGuard, frameProblem, revealCorners} from '../input/aim.js';
export {describeDropAt, dragResult, noteFollowing, watchDrag} from '../input/drag.js';
export {acceptsDrop, dropRefusal, fileInputOf, watchDrop, watchFileInput, whenFolderIsListed} from '../input/drop.js';
export {concealFocused, focusedHere, strokesHeard, takesText} from '../input/focus.js';
export {bringPointIntoView, pointsWithin, visiblePoint} from '../input/points.js';
export {markScroll, screenful, scrollPosition, scrollerOf} from '../input/scrollers.js';
export {lookForText, revealFoundText, takesWheelItself} from '../input/wheel.js';
export {adoptNodes, boxesAt, keepNode, nodeAt, selectNodes, shadowRootAt, takesRoom} from '../mirror/lookup.js';
export {forgetMirror, readChanges} from '../mirror/mirror.js';
export {supplySheet} from '../mirror/rules.js';
export {fetchText, securityPolicies} from '../platform/sources.js';
export {newKeptValues} from '../secrets/kept-values.js';
export {deleteStored, listStored, store} from '../storage/web-storage.js';
export {
  announcesCalendar,
  isCalendarOpen,
  isDay,
  isDayCell,
  nextCalendarStep,
  staysUnchosen,
} from '../widgets/calendar.js';
export {confirmingButton, describeOption, readChoice, staleStandIn} from '../widgets/choice.js';
export {
  assignText,
  assignValue,
  canSelectAll,
  chooseOption,
  chosenLabels,
  closedSelectOf,
  fieldOf,
  focusAndSelect,
  isApple,
  isPlainlyReadOnly,
  labelOfOption,
  leaveAndReturn,
  leaveField,
  offerPaste,
} from '../widgets/fields.js';
export {findOption, hasSuggestions, isStillOpen, seekOption, surveyOptions} from '../widgets/options.js';
export {partAt} from '../widgets/parts.js';
export {planFill} from '../widgets/plan.js';
export {isOpen} from '../widgets/popups.js';
export {rangeOf, valueAfterKey} from '../widgets/ranges.js';
export {readBack} from '../widgets/read-back.js';
export {bareSurplus, firstSurplus, hasTags, isTagged, showsWholeList, surplusLabels} from '../widgets/tags.js';
