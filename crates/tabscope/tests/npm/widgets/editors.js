import {javascript} from '@codemirror/lang-javascript';
import {basicSetup, EditorView} from 'codemirror';
import Quill from 'quill';

const label = EditorView.contentAttributes.of({'aria-label': 'Code'});
window.code = new EditorView({doc: 'old();', extensions: [basicSetup, javascript(), label], parent: document.querySelector('#app')});
window.prose = new Quill(document.body.appendChild(document.createElement('div')));
window.prose.setText('Old words');
window.prose.root.setAttribute('aria-label', 'Prose');
