import {createApp, reactive} from 'vue/dist/vue.esm-browser.prod.js';

window.state = reactive({name: '', note: '', age: 0, plan: 'free', tags: []});
createApp({
  setup: () => ({state: window.state}),
  template: `
    <label>Name <input v-model="state.name"></label>
    <label>Note <textarea v-model.lazy="state.note"></textarea></label>
    <label>Age <input type="number" v-model="state.age"></label>
    <label><input type="radio" value="free" v-model="state.plan"> Free</label>
    <label><input type="radio" value="pro" v-model="state.plan"> Pro</label>
    <label>Tags <select multiple v-model="state.tags"><option>a</option><option>b</option><option>c</option></select></label>`,
}).mount('#app');
